<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.nativescope</groupId>
    <artifactId>nativescope</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>nativescope-analysis</artifactId>
  <description>Folds recorded events into findings.</description>

  <dependencies>
    <!-- For io.nativescope.terms alone. -->
    <dependency>
      <groupId>io.nativescope</groupId>
      <artifactId>nativescope-events</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <id>list-the-rules</id>
            <phase>generate-resources</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <pathconvert property="names" pathsep=" ">
                  <sort><fileset dir="src/main/java/io/nativescope/analysis/rules" includes="*/*Rule.java"/></sort>
                  <regexpmapper from="(\w+)/(\w+)\.java$" to="\1.\2" handledirsep="true"/>
                </pathconvert>
                <echo file="${project.build.outputDirectory}/io/nativescope/analysis/rules.txt" message="${names}"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

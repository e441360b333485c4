<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.nativescope</groupId>
    <artifactId>nativescope</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>nativescope-probes</artifactId>
  <description>The probe language, and the built-in probe files.</description>

  <dependencies>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm</artifactId>
      <version>${asm.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <id>list-the-built-in-probes</id>
            <phase>generate-resources</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <pathconvert property="names" pathsep=" ">
                  <sort><fileset dir="src/main/resources/io/nativescope/probe" includes="*.probe"/></sort>
                  <chainedmapper><flattenmapper/><globmapper from="*.probe" to="*"/></chainedmapper>
                </pathconvert>
                <property name="index" value="${project.build.outputDirectory}/io/nativescope/probe/built-in.txt"/>
                <echo file="${index}" message="${names}${line.separator}"/>
                <concat destfile="${index}" append="true">
                  <sort><fileset dir="src/main/resources/io/nativescope/probe" includes="*.probe"/></sort>
                  <filterchain>
                    <linecontainsregexp><regexp pattern="^(library|packages|relocatable)\b"/></linecontainsregexp>
                  </filterchain>
                </concat>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.nativescope</groupId>
    <artifactId>nativescope</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>nativescope-benchmarks</artifactId>
  <description>Forked runs of each workload: bare, watched, and under the peers.</description>

  <dependencies>
    <dependency>
      <groupId>io.nativescope</groupId>
      <artifactId>nativescope-samples</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>peers</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>unpack</goal>
                </goals>
                <configuration>
                  <outputDirectory>${project.build.directory}/async-profiler</outputDirectory>
                  <includes>linux-x64/*</includes>
                  <artifactItems>
                    <item><groupId>tools.profiler</groupId><artifactId>async-profiler</artifactId><version>4.6</version></item>
                  </artifactItems>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>

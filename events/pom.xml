<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.nativescope</groupId>
    <artifactId>nativescope</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>nativescope-events</artifactId>
  <name>nativescope API</name>
  <description>Lets a library report its native handles to JDK Flight Recorder. It has the event types, and the ledger of what is open.</description>

  <properties>
    <internal.module>false</internal.module>
  </properties>

  <build>
    <finalName>nativescope-events</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- One test reads a Throwable as the agent does. -->
          <argLine>--add-opens java.base/java.lang=ALL-UNNAMED</argLine>
        </configuration>
      </plugin>
      <plugin>
        <groupId>com.github.siom79.japicmp</groupId>
        <artifactId>japicmp-maven-plugin</artifactId>
        <version>0.27.0</version>
        <configuration>
          <oldVersion>
            <file>
              <path>${maven.multiModuleProjectDirectory}/samples/src/test/releases/format-1-events.jar</path>
            </file>
          </oldVersion>
          <parameter>
            <includes>
              <include>io.nativescope.api</include>
              <include>io.nativescope.events</include>
            </includes>
            <!-- CHANGELOG.md has the upgrade step. -->
            <excludes>
              <exclude>io.nativescope.events.HandleHistoryEvent</exclude>
            </excludes>
            <onlyModified>true</onlyModified>
            <breakBuildOnBinaryIncompatibleModifications>true</breakBuildOnBinaryIncompatibleModifications>
            <breakBuildOnSourceIncompatibleModifications>true</breakBuildOnSourceIncompatibleModifications>
          </parameter>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>cmp</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

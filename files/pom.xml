<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.nativescope</groupId>
    <artifactId>nativescope</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>nativescope-files</artifactId>
  <description>Reads suppressions and sources, for the command line and the JUnit extension.</description>

  <dependencies>
    <dependency>
      <groupId>io.nativescope</groupId>
      <artifactId>nativescope-analysis</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>commons-io</groupId>
      <artifactId>commons-io</artifactId>
      <version>${commons-io.version}</version>
    </dependency>
  </dependencies>
</project>

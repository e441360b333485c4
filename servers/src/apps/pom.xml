<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.nativescope</groupId>
    <artifactId>nativescope</artifactId>
    <version>0.1.0</version>
    <relativePath>../../../pom.xml</relativePath>
  </parent>

  <artifactId>nativescope-apps</artifactId>
  <packaging>pom</packaging>
  <description>The applications with planted leaks. Their libraries are large, so only scripts/test-servers builds them.</description>

  <!-- The harness compiles Tomcat's application itself, against the Tomcat that runs it. -->
  <modules>
    <module>kafka</module>
    <module>webflux</module>
    <module>spark</module>
    <module>cassandra</module>
  </modules>

  <build>
    <!-- Each becomes servers/target/apps/NAME/app.jar, with its libraries in lib beside it. -->
    <directory>${maven.multiModuleProjectDirectory}/servers/target/apps/${project.artifactId}</directory>
    <finalName>app</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compileSourceRoots>
            <root>${project.basedir}</root>
            <root>${project.basedir}/../common</root>
          </compileSourceRoots>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <prependGroupId>true</prependGroupId>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

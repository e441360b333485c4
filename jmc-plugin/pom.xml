<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.nativescope</groupId>
    <artifactId>nativescope</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>nativescope-jmc</artifactId>
  <description>The analysis, and Mission Control's rules and pages, as one OSGi bundle.</description>

  <dependencies>
    <dependency>
      <groupId>org.openjdk.jmc</groupId>
      <artifactId>flightrecorder.rules</artifactId>
      <version>${jmc.version}</version>
      <scope>provided</scope>
    </dependency>
  <dependency>
      <groupId>org.eclipse.platform</groupId>
      <artifactId>org.eclipse.equinox.registry</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.eclipse.platform</groupId>
      <artifactId>org.eclipse.equinox.common</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>nativescope-jmc</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Bundle-ManifestVersion>2</Bundle-ManifestVersion>
              <Bundle-SymbolicName>io.nativescope.jmc;singleton:=true</Bundle-SymbolicName>
              <Bundle-Name>nativescope</Bundle-Name>
              <Bundle-Version>${project.version}</Bundle-Version>
              <Bundle-RequiredExecutionEnvironment>JavaSE-17</Bundle-RequiredExecutionEnvironment>
              <Require-Bundle>org.openjdk.jmc.flightrecorder.rules;bundle-version="9.0.0",org.eclipse.equinox.common,org.eclipse.equinox.registry</Require-Bundle>
              <Import-Package>org.xml.sax</Import-Package>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>

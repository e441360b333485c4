<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.nativescope</groupId>
    <artifactId>nativescope</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>nativescope-junit</artifactId>
  <name>nativescope for JUnit</name>
  <description>Fails the JUnit test that leaks or misuses a native resource.</description>

  <properties>
    <internal.module>false</internal.module>
  </properties>

  <dependencies>
    <!-- For the agent's jar, the analysis, suppressions and the text of a finding. They are shaded, so users get no dependency. -->
    <dependency>
      <groupId>io.nativescope</groupId>
      <artifactId>nativescope-cli</artifactId>
      <version>${project.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>net.bytebuddy</groupId>
      <artifactId>byte-buddy-agent</artifactId>
      <version>1.17.7</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <version>${junit.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
      <version>${junit.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>nativescope-junit</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- Byte Buddy's classes have annotations from FindBugs, which is not on the class path. -->
          <compilerArgs combine.children="append">
            <arg>-Xlint:-classfile</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <artifactSet>
                <includes>
                  <include>io.nativescope:nativescope-cli</include>
                  <include>net.bytebuddy:byte-buddy-agent</include>
                </includes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>io.nativescope:nativescope-cli</artifact>
                  <includes>
                    <include>io/nativescope/cli/nativescope-agent.jar</include>
                    <include>io/nativescope/analysis/**</include>
                    <include>io/nativescope/terms/**</include>
                    <include>io/nativescope/files/**</include>
                    <include>io/nativescope/gate/**</include>
                    <include>io/nativescope/read/**</include>
                    <include>io/nativescope/format/*.class</include>
                    <include>org/apache/commons/io/**</include>
                    <include>com/google/gson/**</include>
                    <include>META-INF/NOTICE.txt</include>
                  </includes>
                </filter>
                <!-- Its own agent and its libraries for Windows are not used. -->
                <filter>
                  <artifact>net.bytebuddy:byte-buddy-agent</artifact>
                  <includes>
                    <include>net/bytebuddy/agent/Attacher.class</include>
                    <include>net/bytebuddy/agent/ByteBuddyAgent*.class</include>
                    <include>net/bytebuddy/agent/VirtualMachine*.class</include>
                  </includes>
                </filter>
              </filters>
              <relocations>
                <relocation>
                  <pattern>io.nativescope.</pattern>
                  <shadedPattern>io.nativescope.junit.shaded.</shadedPattern>
                  <excludes>
                    <exclude>io.nativescope.junit.**</exclude>
                  </excludes>
                </relocation>
                <relocation>
                  <pattern>org.apache.commons.io</pattern>
                  <shadedPattern>io.nativescope.junit.shaded.commons.io</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.google.gson</pattern>
                  <shadedPattern>io.nativescope.junit.shaded.gson</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>net.bytebuddy.agent</pattern>
                  <shadedPattern>io.nativescope.junit.shaded.bytebuddy</shadedPattern>
                  <!-- This property's name is also inside a longer string, which would not be renamed with it. -->
                  <excludes>
                    <exclude>net.bytebuddy.agent.attacher.dump</exclude>
                  </excludes>
                </relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

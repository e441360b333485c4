<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
    <format>zip</format>
  </formats>
  <files>
    <file><source>src/archive/nativescope</source><outputDirectory>bin</outputDirectory><fileMode>0755</fileMode></file>
    <file><source>src/archive/nativescope.cmd</source><outputDirectory>bin</outputDirectory><lineEnding>crlf</lineEnding></file>
    <file><source>target/nativescope.jar</source><outputDirectory>lib</outputDirectory></file>
    <file><source>../recorder-agent/target/nativescope-agent.jar</source><outputDirectory>lib</outputDirectory></file>
    <file><source>../jmc-plugin/target/nativescope-jmc.jar</source><outputDirectory>lib</outputDirectory></file>
    <file><source>../events/target/nativescope-events.jar</source><outputDirectory>lib</outputDirectory></file>
    <file><source>../recorder-agent/src/main/resources/nativescope.jfc</source><outputDirectory>lib</outputDirectory></file>
    <file><source>../README.md</source></file>
    <file><source>../LICENSE</source></file>
    <file><source>../NOTICE</source></file>
  </files>
  <fileSets>
    <fileSet><directory>../monitoring</directory><outputDirectory>monitoring</outputDirectory></fileSet>
    <fileSet><directory>../docs</directory><outputDirectory>docs</outputDirectory></fileSet>
    <!-- What the manual links to. -->
    <fileSet>
      <directory>..</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>samples/src/programs/**</include>
        <include>samples/src/test/programs/bindings/NettyBuffers.java</include>
        <include>probes/src/main/resources/**/*.probe</include>
        <include>recorder-agent/src/main/resources/*.jfc</include>
      </includes>
    </fileSet>
  </fileSets>
</assembly>

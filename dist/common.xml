<?xml version="1.0" encoding="UTF-8"?>
<!-- What both archives hold besides their libraries. -->
<component xmlns="http://maven.apache.org/ASSEMBLY-COMPONENT/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
           xsi:schemaLocation="http://maven.apache.org/ASSEMBLY-COMPONENT/2.2.0 https://maven.apache.org/xsd/assembly-component-2.2.0.xsd">
  <files>
    <file>
      <source>${root.directory}/winnow</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>${project.build.directory}/completion/winnow</source>
      <outputDirectory>share/bash-completion/completions</outputDirectory>
    </file>
    <file>
      <source>build.id</source>
      <outputDirectory>lib</outputDirectory>
      <filtered>true</filtered>
    </file>
  </files>

  <fileSets>
    <fileSet>
      <directory>${root.directory}</directory>
      <outputDirectory/>
      <!-- The manual, and what it links to. -->
      <includes>
        <include>LICENSE</include>
        <include>*.md</include>
        <include>docs/**</include>
        <include>examples/**</include>
        <include>bench/README.md</include>
        <include>core/src/main/resources/dev/winnow/search/letters.txt</include>
      </includes>
      <excludes>
        <exclude>**/target/**</exclude>
      </excludes>
    </fileSet>
  </fileSets>
</component>

<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>full</id>
  <formats>
    <format>tar.gz</format>
  </formats>

  <componentDescriptors>
    <componentDescriptor>common.xml</componentDescriptor>
  </componentDescriptors>

  <files>
    <file>
      <source>${root.directory}/spark/jvm.options</source>
      <outputDirectory>lib/spark</outputDirectory>
    </file>
  </files>

  <fileSets>
    <fileSet>
      <directory>${root.directory}/spark/target</directory>
      <outputDirectory>spark</outputDirectory>
      <includes>
        <include>winnow-spark-*_2.1?.jar</include>
      </includes>
    </fileSet>
  </fileSets>

  <!-- Four class paths, as the launcher builds them in a checkout. -->
  <moduleSets>
    <moduleSet>
      <useAllReactorProjects>true</useAllReactorProjects>
      <includes>
        <include>dev.winnow:winnow-cli</include>
      </includes>
      <binaries>
        <outputDirectory>lib</outputDirectory>
        <unpack>false</unpack>
      </binaries>
    </moduleSet>
    <moduleSet>
      <useAllReactorProjects>true</useAllReactorProjects>
      <includes>
        <include>dev.winnow:winnow-sql</include>
      </includes>
      <binaries>
        <outputDirectory>lib/spark</outputDirectory>
        <unpack>false</unpack>
      </binaries>
    </moduleSet>
    <moduleSet>
      <useAllReactorProjects>true</useAllReactorProjects>
      <includes>
        <include>dev.winnow:winnow-remote</include>
        <include>dev.winnow:winnow-s3a</include>
      </includes>
      <binaries>
        <outputDirectory>lib/remote</outputDirectory>
        <unpack>false</unpack>
        <dependencySets>
          <!-- This one is added to either of the others, which have the core and its libraries. -->
          <dependencySet>
            <outputDirectory>lib/remote</outputDirectory>
            <useTransitiveFiltering>true</useTransitiveFiltering>
            <excludes>
              <exclude>dev.winnow:winnow-core</exclude>
              <exclude>org.apache.hadoop:hadoop-client-*</exclude>
              <exclude>org.slf4j:*</exclude>
            </excludes>
          </dependencySet>
        </dependencySets>
      </binaries>
    </moduleSet>
    <moduleSet>
      <useAllReactorProjects>true</useAllReactorProjects>
      <includes>
        <include>dev.winnow:winnow-lakes</include>
      </includes>
      <binaries>
        <outputDirectory>lib/lakes</outputDirectory>
        <unpack>false</unpack>
        <dependencySets>
          <dependencySet>
            <outputDirectory>lib/lakes</outputDirectory>
            <useTransitiveFiltering>true</useTransitiveFiltering>
            <excludes>
              <exclude>dev.winnow:winnow-core</exclude>
              <exclude>org.apache.hadoop:hadoop-client-*</exclude>
              <exclude>org.slf4j:*</exclude>
            </excludes>
          </dependencySet>
        </dependencySets>
      </binaries>
    </moduleSet>
  </moduleSets>
</assembly>

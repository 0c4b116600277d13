<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.winnow</groupId>
    <artifactId>winnow-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>winnow-core-relocated</artifactId>
  <name>Winnow core, relocated for Spark</name>
  <description>The core with its libraries under dev.winnow.shaded, since Spark ships other versions of them.</description>

  <dependencies>
    <!-- Optional, so that the original libraries reach no class path that has Spark on it. -->
    <dependency>
      <groupId>dev.winnow</groupId>
      <artifactId>winnow-core</artifactId>
      <version>${project.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.winnow</groupId>
      <artifactId>winnow-redis</artifactId>
      <version>${project.version}</version>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <!-- Both run in the compile phase, so that the extension always compiles and tests against the result. -->
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>default-jar</id>
            <phase>compile</phase>
            <configuration>
              <forceCreation>true</forceCreation>
            </configuration>
          </execution>
          <!-- The launcher's jar:jar must leave the shaded jar alone. -->
          <execution>
            <id>default-cli</id>
            <configuration>
              <skipIfEmpty>true</skipIfEmpty>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <phase>compile</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <excludes>
                  <!-- Spark provides Hadoop, logging and the JNI codecs, which cannot be renamed. -->
                  <exclude>org.apache.hadoop:*</exclude>
                  <exclude>org.slf4j:*</exclude>
                  <exclude>commons-logging:*</exclude>
                  <exclude>at.yawk.lz4:*</exclude>
                  <exclude>com.aayushatharva.brotli4j:*</exclude>
                  <exclude>com.github.luben:*</exclude>
                  <exclude>org.xerial.snappy:*</exclude>
                  <!-- Annotations only. -->
                  <exclude>com.google.code.findbugs:*</exclude>
                  <exclude>javax.annotation:*</exclude>
                  <exclude>org.jspecify:*</exclude>
                </excludes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>module-info.class</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/DEPENDENCIES</exclude>
                    <exclude>META-INF/maven/**</exclude>
                    <exclude>META-INF/versions/**</exclude>
                    <exclude>**/*.proto</exclude>
                  </excludes>
                </filter>
              </filters>
              <relocations>
                <relocation>
                  <pattern>com.dynatrace</pattern>
                  <shadedPattern>dev.winnow.shaded.com.dynatrace</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.fasterxml</pattern>
                  <shadedPattern>dev.winnow.shaded.com.fasterxml</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.github.benmanes</pattern>
                  <shadedPattern>dev.winnow.shaded.com.github.benmanes</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.google</pattern>
                  <shadedPattern>dev.winnow.shaded.com.google</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>io.airlift</pattern>
                  <shadedPattern>dev.winnow.shaded.io.airlift</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.commons</pattern>
                  <shadedPattern>dev.winnow.shaded.org.apache.commons</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.hadoop.hive</pattern>
                  <shadedPattern>dev.winnow.shaded.org.apache.hadoop.hive</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.hive</pattern>
                  <shadedPattern>dev.winnow.shaded.org.apache.hive</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.orc</pattern>
                  <shadedPattern>dev.winnow.shaded.org.apache.orc</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.parquet</pattern>
                  <shadedPattern>dev.winnow.shaded.org.apache.parquet</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.brotli</pattern>
                  <shadedPattern>dev.winnow.shaded.org.brotli</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.json</pattern>
                  <shadedPattern>dev.winnow.shaded.org.json</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.locationtech</pattern>
                  <shadedPattern>dev.winnow.shaded.org.locationtech</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.threeten</pattern>
                  <shadedPattern>dev.winnow.shaded.org.threeten</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>redis.clients</pattern>
                  <shadedPattern>dev.winnow.shaded.redis.clients</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>shaded.parquet</pattern>
                  <shadedPattern>dev.winnow.shaded.shaded.parquet</shadedPattern>
                </relocation>
              </relocations>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ApacheLicenseResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ApacheNoticeResourceTransformer">
                  <projectName>Winnow</projectName>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

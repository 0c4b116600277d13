<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.winnow</groupId>
  <artifactId>winnow-parent</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <name>Winnow</name>
  <description>A Bloom-filter and zone-map index for Parquet and ORC files that already exist.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <modules>
    <module>core</module>
    <module>cli</module>
    <module>remote/redis</module>
    <module>remote/s3a</module>
    <module>remote/s3server</module>
    <module>remote</module>
    <module>lakes</module>
    <module>examples/sqlite-gate</module>
    <module>spark/relocated</module>
    <module>spark/lines</module>
    <module>spark</module>
    <module>sql</module>
    <module>spark/lines/3.5</module>
    <module>spark/lines/4.3</module>
    <module>dist</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <arrow.version>19.0.0</arrow.version>
    <aws.version>2.59.7</aws.version>
    <delta.version>4.4.1</delta.version>
    <duckdb.version>2.0.0.1</duckdb.version>
    <hadoop.version>3.4.3</hadoop.version>
    <iceberg.version>1.12.0</iceberg.version>
    <orc.version>2.3.1</orc.version>
    <parquet.version>1.18.2</parquet.version>
    <slf4j.version>2.0.20</slf4j.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>6.1.3</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.16.0</version>
          <configuration>
            <compilerArgs>
              <!-- Linking the default string concatenation costs a new JVM tens of milliseconds. -->
              <arg>-XDstringConcat=inline</arg>
            </compilerArgs>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-shade-plugin</artifactId>
          <version>3.6.2</version>
        </plugin>
        <plugin>
          <artifactId>maven-assembly-plugin</artifactId>
          <version>3.8.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.6.1</version>
          <configuration>
            <environmentVariables>
              <!-- Tests must not write to the user's own query log. -->
              <WINNOW_LOG>${project.build.directory}/query-log</WINNOW_LOG>
            </environmentVariables>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
        <version>3.4.0</version>
        <executions>
          <execution>
            <goals>
              <goal>jar-no-fork</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
        <configuration>
          <java>
            <palantirJavaFormat>
              <version>2.103.0</version>
            </palantirJavaFormat>
          </java>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Trino needs Java 25, so a build on an older JDK leaves the plugin out. -->
    <profile>
      <id>trino</id>
      <activation>
        <jdk>[25,)</jdk>
      </activation>
      <modules>
        <module>trino</module>
      </modules>
      <properties>
        <trino.version>483</trino.version>
      </properties>
      <dependencyManagement>
        <dependencies>
          <dependency>
            <groupId>io.trino</groupId>
            <artifactId>trino-iceberg</artifactId>
            <version>${trino.version}</version>
            <!-- Neither compiled against nor tested, and most of the download. -->
            <exclusions>
              <exclusion>
                <groupId>io.trino</groupId>
                <artifactId>trino-filesystem-azure</artifactId>
              </exclusion>
              <exclusion>
                <groupId>io.trino</groupId>
                <artifactId>trino-filesystem-cache-alluxio</artifactId>
              </exclusion>
              <exclusion>
                <groupId>io.trino</groupId>
                <artifactId>trino-filesystem-gcs</artifactId>
              </exclusion>
              <exclusion>
                <groupId>software.amazon.awssdk</groupId>
                <artifactId>netty-nio-client</artifactId>
              </exclusion>
              <exclusion>
                <groupId>com.azure</groupId>
                <artifactId>*</artifactId>
              </exclusion>
              <exclusion>
                <groupId>com.google.cloud</groupId>
                <artifactId>*</artifactId>
              </exclusion>
              <exclusion>
                <groupId>com.google.cloud.gcs.analytics</groupId>
                <artifactId>*</artifactId>
              </exclusion>
              <exclusion>
                <groupId>net.snowflake</groupId>
                <artifactId>*</artifactId>
              </exclusion>
            </exclusions>
          </dependency>
          <dependency>
            <groupId>io.trino</groupId>
            <artifactId>trino-hive</artifactId>
            <version>${trino.version}</version>
            <!-- Neither compiled against nor tested, and most of the download. -->
            <exclusions>
              <exclusion>
                <groupId>io.trino</groupId>
                <artifactId>trino-filesystem-azure</artifactId>
              </exclusion>
              <exclusion>
                <groupId>io.trino</groupId>
                <artifactId>trino-filesystem-cache-alluxio</artifactId>
              </exclusion>
              <exclusion>
                <groupId>io.trino</groupId>
                <artifactId>trino-filesystem-gcs</artifactId>
              </exclusion>
              <exclusion>
                <groupId>software.amazon.awssdk</groupId>
                <artifactId>netty-nio-client</artifactId>
              </exclusion>
            </exclusions>
          </dependency>
        </dependencies>
      </dependencyManagement>
    </profile>

    <!-- Together with the profile bench, on JDK 25. -->
    <profile>
      <id>bench-trino</id>
      <modules>
        <module>bench/trino</module>
      </modules>
    </profile>

    <!-- Kept out of the default build, since the benchmarks download Spark. -->
    <profile>
      <id>bench</id>
      <modules>
        <module>bench</module>
        <module>bench/spark</module>
      </modules>
    </profile>

    <!-- mvn -Plint test-compile: Spotless and Error Prone on all code, NullAway on the source. -->
    <profile>
      <id>lint</id>
      <build>
        <directory>${project.basedir}/target/lint</directory>
        <plugins>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <showWarnings>true</showWarnings>
              <compilerArgs combine.children="append">
                <arg>-Xlint:rawtypes,unchecked</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
              </compilerArgs>
              <annotationProcessorPaths combine.children="append">
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.42.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne ${errorprone.options} -Xep:NullAway:ERROR -XepOpt:NullAway:OnlyNullMarked=true</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne ${errorprone.options} -Xep:NullAway:OFF</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
      <properties>
        <maven.javadoc.skip>true</maven.javadoc.skip>
        <maven.compiler.failOnWarning>true</maven.compiler.failOnWarning>
        <!-- Records here carry primitive arrays for speed, and are not compared. -->
        <errorprone.options>-XepExcludedPaths:.*/generated-sources/.* -Xep:ArrayRecordComponent:OFF</errorprone.options>
      </properties>
    </profile>
  </profiles>
</project>

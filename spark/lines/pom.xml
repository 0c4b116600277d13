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

  <artifactId>winnow-spark-parent</artifactId>
  <packaging>pom</packaging>
  <name>Winnow for each line of Spark</name>
  <description>Builds the one set of sources against the Spark and Scala that a module names.</description>

  <properties>
    <spark.directory>${maven.multiModuleProjectDirectory}/spark</spark.directory>
    <spark.line>4.1</spark.line>
    <scala.line>2.13</scala.line>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.winnow</groupId>
      <artifactId>winnow-core-relocated</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_${scala.line}</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
    </dependency>
    <!-- Iceberg's Spark runtime has these classes, and they are loaded only for its tables. -->
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-api</artifactId>
      <version>${iceberg.version}</version>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <sourceDirectory>${spark.directory}/src/main/java</sourceDirectory>
    <testSourceDirectory>${spark.directory}/src/test/java</testSourceDirectory>
    <testResources>
      <testResource>
        <directory>${spark.directory}/src/test/resources</directory>
      </testResource>
    </testResources>
    <pluginManagement>
      <plugins>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>build-helper-maven-plugin</artifactId>
          <executions>
            <execution>
              <goals>
                <goal>add-source</goal>
              </goals>
              <configuration>
                <sources>
                  <source>${spark.directory}/src/shims/scala-${scala.line}</source>
                  <source>${spark.directory}/src/shims/spark-${spark.line}</source>
                </sources>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <configuration>
            <java>
              <includes>
                <include>src/**/*.java</include>
              </includes>
            </java>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <configuration>
            <!-- The tests are short, so the optimizing compiler would cost more than it saves. -->
            <argLine>"@${spark.directory}/jvm.options" -Xmx2g -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC</argLine>
            <workingDirectory>${spark.directory}</workingDirectory>
            <environmentVariables>
              <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
              <!-- For the tests that start executors. -->
              <SPARK_HOME>${project.build.directory}/spark-home</SPARK_HOME>
              <SPARK_SCALA_VERSION>${scala.line}</SPARK_SCALA_VERSION>
            </environmentVariables>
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
                <outputFile>${spark.directory}/target/winnow-spark-${spark.line}_${scala.line}.jar</outputFile>
                <createDependencyReducedPom>false</createDependencyReducedPom>
                <artifactSet>
                  <includes>
                    <include>dev.winnow:*</include>
                  </includes>
                </artifactSet>
                <transformers>
                  <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                  <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer"/>
                </transformers>
              </configuration>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>

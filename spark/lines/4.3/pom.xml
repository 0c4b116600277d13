<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.winnow</groupId>
    <artifactId>winnow-spark-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>winnow-spark-4.3</artifactId>
  <name>Winnow for Spark 4.3</name>

  <properties>
    <spark.line>4.3</spark.line>
    <spark.version>4.3.0</spark.version>
    <scala.line>2.13</scala.line>
    <groups>every-line</groups>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- Neither Iceberg nor Delta is built for this line. -->
          <testExcludes>
            <testExclude>**/LakesTest.java</testExclude>
            <testExclude>**/RandomHistory.java</testExclude>
          </testExcludes>
        </configuration>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <!-- A build of Spark may have a newer Parquet, and 1.18 has moved a class that page skipping uses. -->
          <execution>
            <id>newest-parquet</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <includes>
                <include>**/ParquetPagesTest.java</include>
              </includes>
              <reportNameSuffix>newest-parquet</reportNameSuffix>
              <classpathDependencyExcludes>
                <exclude>org.apache.parquet:*</exclude>
              </classpathDependencyExcludes>
              <additionalClasspathDependencies>
                <dependency>
                  <groupId>org.apache.parquet</groupId>
                  <artifactId>parquet-hadoop</artifactId>
                  <version>${parquet.version}</version>
                </dependency>
              </additionalClasspathDependencies>
              <systemPropertyVariables>
                <winnow.parquet>${parquet.version}</winnow.parquet>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>

<!-- Names the real systems that the conformance run uses. Each profile is one class path. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>rowkey-lab</groupId>
  <artifactId>conformance</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <profiles>
    <profile>
      <id>hbase</id>
      <dependencies>
        <dependency>
          <groupId>org.apache.hbase</groupId>
          <artifactId>hbase-server</artifactId>
          <version>2.6.4-hadoop3</version>
        </dependency>
        <dependency>
          <groupId>org.jruby</groupId>
          <artifactId>jruby</artifactId>
          <version>9.4.14.0</version>
        </dependency>
        <!-- JRuby needs newer releases of these two than HBase asks for. -->
        <dependency>
          <groupId>org.jruby.jcodings</groupId>
          <artifactId>jcodings</artifactId>
          <version>1.0.63</version>
        </dependency>
        <dependency>
          <groupId>org.jruby.joni</groupId>
          <artifactId>joni</artifactId>
          <version>2.2.5</version>
        </dependency>
      </dependencies>
    </profile>
    <profile>
      <id>spark</id>
      <dependencies>
        <dependency>
          <groupId>org.apache.spark</groupId>
          <artifactId>spark-sql_2.12</artifactId>
          <version>3.5.10</version>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.weft</groupId>
    <artifactId>weft-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>weft-nats</artifactId>
  <name>Weft for NATS</name>
  <description>A NATS JetStream work queue as a pair of channels.</description>

  <properties>
    <weft.unpublished>false</weft.unpublished>
    <weft.test.jvmOptions>-XX:TieredStopAtLevel=1</weft.test.jvmOptions>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.weft</groupId>
      <artifactId>weft-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.nats</groupId>
      <artifactId>jnats</artifactId>
      <version>2.26.4</version>
    </dependency>
  </dependencies>

  <profiles>
    <!-- In a profile, so that a quick build does not download what only the tests need. -->
    <profile>
      <id>checked</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>dev.weft</groupId>
          <artifactId>weft-testkit</artifactId>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>

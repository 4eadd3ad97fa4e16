<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.weft</groupId>
    <artifactId>weft-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>weft-core</artifactId>
  <name>Weft core</name>
  <description>Goroutines, channels, select, timers and the scheduler. Needs only the JDK.</description>

  <properties>
    <weft.unpublished>false</weft.unpublished>
    <!-- The runtime compares sentinels, waiters and threads by identity throughout. -->
    <weft.errorprone.options>-Xep:ReferenceEquality:OFF</weft.errorprone.options>
    <weft.test.jvmOptions>--enable-native-access=ALL-UNNAMED</weft.test.jvmOptions>
  </properties>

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
        <dependency>
          <groupId>com.tngtech.archunit</groupId>
          <artifactId>archunit</artifactId>
          <version>1.5.1</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tacit</groupId>
    <artifactId>tacit-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>tacit-cli</artifactId>
  <name>tacit-cli</name>
  <description>The client's commands</description>

  <dependencies>
    <dependency>
      <groupId>dev.tacit</groupId>
      <artifactId>tacit-sdk</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jline</groupId>
      <artifactId>jline-reader</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jline</groupId>
      <artifactId>jline-terminal-jni</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>
</project>

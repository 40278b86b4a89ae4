<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tacit</groupId>
    <artifactId>tacit-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>tacit-bench</artifactId>
  <name>tacit-bench</name>
  <description>Speed and memory targets, as ratios measured in one run</description>

  <dependencies>
    <dependency>
      <groupId>dev.tacit</groupId>
      <artifactId>tacit-distribution</artifactId>
    </dependency>
  </dependencies>

  <build>
    <finalName>bench</finalName>
  </build>
</project>

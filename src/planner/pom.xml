<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tacit</groupId>
    <artifactId>tacit-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>tacit-planner</artifactId>
  <name>tacit-planner</name>
  <description>A step into the cheapest circuits within the depth budget</description>

  <dependencies>
    <dependency>
      <groupId>dev.tacit</groupId>
      <artifactId>tacit-sql</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tacit</groupId>
      <artifactId>tacit-circuit</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-rng-sampling</artifactId>
    </dependency>
  </dependencies>
</project>

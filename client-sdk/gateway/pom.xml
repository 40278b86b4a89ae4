<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tacit</groupId>
    <artifactId>tacit-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>tacit-gateway</artifactId>
  <name>tacit-gateway</name>
  <description>Holds the keys, and offers plain SQL over REST, PostgreSQL's protocol and a web console</description>

  <dependencies>
    <dependency>
      <groupId>dev.tacit</groupId>
      <artifactId>tacit-sdk</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-tomcat</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The console's editor and charts. Their jars have 14 MB, of which it needs under one. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>generate-resources</phase>
            <goals>
              <goal>unpack</goal>
            </goals>
            <configuration>
              <artifactItems>
                <artifactItem>
                  <groupId>org.webjars.npm</groupId>
                  <artifactId>ace-builds</artifactId>
                  <version>1.41.0</version>
                  <includes>**/src-min-noconflict/ace.js,**/src-min-noconflict/mode-sql.js,**/src-min-noconflict/ext-language_tools.js,**/css/ace.css,**/LICENSE</includes>
                  <fileMappers>
                    <org.codehaus.plexus.components.io.filemappers.FlattenFileMapper/>
                  </fileMappers>
                </artifactItem>
                <artifactItem>
                  <groupId>org.webjars.npm</groupId>
                  <artifactId>chart.js</artifactId>
                  <version>4.5.1</version>
                  <includes>**/chart.umd.min.js,**/LICENSE.md</includes>
                  <fileMappers>
                    <org.codehaus.plexus.components.io.filemappers.FlattenFileMapper/>
                  </fileMappers>
                </artifactItem>
              </artifactItems>
              <outputDirectory>${project.build.outputDirectory}/dev/tacit/gateway/web/console/lib</outputDirectory>
              <markersDirectory>${project.build.outputDirectory}/META-INF/unpacked</markersDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

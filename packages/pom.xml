<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tacit</groupId>
    <artifactId>tacit-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>tacit-packages</artifactId>
  <packaging>pom</packaging>
  <name>tacit-packages</name>
  <description>The archive and the self-contained jars, in the profile "packages"</description>

  <dependencies>
    <dependency>
      <groupId>dev.tacit</groupId>
      <artifactId>tacit-jdbc</artifactId>
    </dependency>
    <!-- The renamed SLF4J cannot find the application's logger, and would warn of that. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
    </dependency>
    <!-- Only so that it is built first. -->
    <dependency>
      <groupId>dev.tacit</groupId>
      <artifactId>tacit-distribution</artifactId>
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
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <configuration combine.self="override">
          <createDependencyReducedPom>false</createDependencyReducedPom>
          <filters>
            <filter>
              <artifact>*:*</artifact>
              <excludes>
                <exclude>module-info.class</exclude>
                <exclude>META-INF/versions/**</exclude>
                <exclude>META-INF/*.SF</exclude>
                <exclude>META-INF/*.DSA</exclude>
                <exclude>META-INF/*.RSA</exclude>
              </excludes>
            </filter>
            <!-- Calcite's own drivers would answer URLs that are not Tacit's. -->
            <filter>
              <artifact>org.apache.calcite*:*</artifact>
              <excludes>
                <exclude>META-INF/services/java.sql.Driver</exclude>
              </excludes>
            </filter>
          </filters>
          <!-- What applications often have in other versions. Calcite and DuckDB name their own
               classes in generated and native code, so they keep their names. -->
          <relocations>
            <relocation>
              <pattern>ch.obermuhlner.</pattern>
              <shadedPattern>dev.tacit.shaded.ch.obermuhlner.</shadedPattern>
            </relocation>
            <relocation>
              <pattern>com.fasterxml.</pattern>
              <shadedPattern>dev.tacit.shaded.com.fasterxml.</shadedPattern>
            </relocation>
            <relocation>
              <pattern>com.github.benmanes.</pattern>
              <shadedPattern>dev.tacit.shaded.com.github.benmanes.</shadedPattern>
            </relocation>
            <relocation>
              <pattern>com.google.</pattern>
              <shadedPattern>dev.tacit.shaded.com.google.</shadedPattern>
            </relocation>
            <relocation>
              <pattern>com.jayway.</pattern>
              <shadedPattern>dev.tacit.shaded.com.jayway.</shadedPattern>
            </relocation>
            <relocation>
              <pattern>de.siegmar.</pattern>
              <shadedPattern>dev.tacit.shaded.de.siegmar.</shadedPattern>
            </relocation>
            <relocation>
              <pattern>net.minidev.</pattern>
              <shadedPattern>dev.tacit.shaded.net.minidev.</shadedPattern>
            </relocation>
            <relocation>
              <pattern>org.apache.commons.</pattern>
              <shadedPattern>dev.tacit.shaded.org.apache.commons.</shadedPattern>
            </relocation>
            <relocation>
              <pattern>org.apache.hc.</pattern>
              <shadedPattern>dev.tacit.shaded.org.apache.hc.</shadedPattern>
            </relocation>
            <relocation>
              <pattern>org.objectweb.asm.</pattern>
              <shadedPattern>dev.tacit.shaded.org.objectweb.asm.</shadedPattern>
            </relocation>
            <relocation>
              <pattern>org.slf4j.</pattern>
              <shadedPattern>dev.tacit.shaded.org.slf4j.</shadedPattern>
            </relocation>
            <relocation>
              <pattern>org.yaml.</pattern>
              <shadedPattern>dev.tacit.shaded.org.yaml.</shadedPattern>
            </relocation>
            <relocation>
              <pattern>tools.jackson.</pattern>
              <shadedPattern>dev.tacit.shaded.tools.jackson.</shadedPattern>
            </relocation>
          </relocations>
          <transformers>
            <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
            <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
              <resource>META-INF/NOTICE</resource>
            </transformer>
            <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
              <resource>META-INF/LICENSE</resource>
            </transformer>
            <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
              <manifestEntries>
                <Implementation-Title>Tacit</Implementation-Title>
                <Implementation-Version>${project.version}</Implementation-Version>
              </manifestEntries>
            </transformer>
          </transformers>
        </configuration>
        <executions>
          <!-- Spring Boot's, which is for applications. -->
          <execution>
            <id>default</id>
            <phase>none</phase>
          </execution>
          <execution>
            <id>sdk</id>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/tacit-sdk-${project.version}-all.jar</outputFile>
              <artifactSet>
                <excludes>
                  <exclude>dev.tacit:tacit-jdbc</exclude>
                </excludes>
              </artifactSet>
            </configuration>
          </execution>
          <execution>
            <id>jdbc</id>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/tacit-jdbc-${project.version}-all.jar</outputFile>
              <artifactSet>
                <!-- It only reads files, and is twice the size of the rest. -->
                <excludes>
                  <exclude>org.duckdb:duckdb_jdbc</exclude>
                </excludes>
              </artifactSet>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>archive</id>
            <phase>package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${project.basedir}/archive</executable>
              <arguments>
                <argument>${project.version}</argument>
                <argument>${project.build.directory}</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

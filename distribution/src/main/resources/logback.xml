<configuration>
  <!-- Standard output is for results. -->
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{ISO8601,UTC} %level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <!-- The launcher explains a failed start in a line; Spring's own report would bury it. -->
  <logger name="org.springframework.boot" level="OFF"/>
  <logger name="org.flywaydb" level="ERROR"/>
  <!-- Calcite logs a user's mistakes, which the user is told about. -->
  <logger name="org.apache.calcite" level="OFF"/>
  <logger name="org.springdoc" level="ERROR"/>
  <logger name="org.springframework.web" level="ERROR"/>
  <root level="WARN">
    <appender-ref ref="stderr"/>
  </root>
</configuration>

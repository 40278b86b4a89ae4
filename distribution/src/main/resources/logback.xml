<configuration>
  <include resource="logback-${TACIT_LOG_FORMAT:-text}.xml" optional="true"/>
  <!-- The launcher explains a failed start in a line; Spring's own report would bury it. -->
  <logger name="org.springframework.boot" level="OFF"/>
  <logger name="org.flywaydb" level="ERROR"/>
  <!-- Calcite logs a user's mistakes, which the user is told about. -->
  <logger name="org.apache.calcite" level="OFF"/>
  <logger name="org.springdoc" level="ERROR"/>
  <logger name="org.springframework.web" level="ERROR"/>
  <!-- The service logs a failure of its catalog itself, once and in a line. -->
  <logger name="com.zaxxer.hikari" level="OFF"/>
  <logger name="org.springframework.jdbc" level="OFF"/>
  <logger name="org.springframework.transaction" level="OFF"/>
  <!-- These warn, at every start, of what does not apply to a driver that only scans. -->
  <logger name="org.apache.hadoop" level="ERROR"/>
  <logger name="org.apache.spark.SparkConf" level="ERROR"/>
  <logger name="org.apache.spark.util.Utils" level="ERROR"/>
  <root level="WARN">
    <appender-ref ref="stderr"/>
  </root>
</configuration>

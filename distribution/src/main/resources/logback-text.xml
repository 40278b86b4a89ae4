<included>
  <!-- Standard output is for results. -->
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{ISO8601,UTC} %level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
</included>

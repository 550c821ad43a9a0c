<configuration>
  <appender name="file" class="ch.qos.logback.core.FileAppender">
    <file>target/tests.log</file>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %level %logger: %message%n</pattern>
    </encoder>
  </appender>
  <root level="info">
    <appender-ref ref="file"/>
  </root>
</configuration>

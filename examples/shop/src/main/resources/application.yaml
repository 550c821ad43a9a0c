server.address: 127.0.0.1
spring:
  datasource:
    url: jdbc:postgresql://localhost/${spring.application.name}
  sql.init:
    mode: always
    schema-locations: classpath:schema/${spring.application.name}.sql
tidings:
  registry.url: http://localhost:8081

---
spring.config.activate.on-profile: artemis
tidings.broker.url: tcp://localhost:${artemis.port:61616}

---
spring.config.activate.on-profile: rabbitmq
tidings.broker.url: amqp://localhost:${rabbitmq.port:5672}

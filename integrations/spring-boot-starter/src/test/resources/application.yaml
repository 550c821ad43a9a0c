spring.application.name: post
spring.main.banner-mode: off

spring.main.banner-mode: off

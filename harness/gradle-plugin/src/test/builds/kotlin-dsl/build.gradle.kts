import dev.calltape.gradle.CalltapeOptions

plugins {
    java
    id("dev.calltape")
}

repositories.mavenCentral()

sourceSets.main { java.srcDir("../frameworks/shop/src/main/java") }
sourceSets.test { java.srcDir("../frameworks/junit4/src/test/java") }

dependencies {
    testImplementation("junit:junit:4.13.2")
}

calltape {
    enabled = true
    option("max-depth", 9)
    option("exclude-methods", listOf("Cart.clear", "Cart.main"))
}

tasks.test {
    configure<CalltapeOptions> { option("max-depth", 3) }
}

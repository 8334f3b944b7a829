pluginManagement {
    repositories.maven(providers.gradleProperty("repo").get())
    plugins.id("dev.calltape").version(providers.gradleProperty("release").get())
}

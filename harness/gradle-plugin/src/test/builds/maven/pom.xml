<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>shop</groupId>
  <artifactId>shop</artifactId>
  <version>1</version>
  <properties>
    <maven.compiler.source>17</maven.compiler.source>
    <maven.compiler.target>17</maven.compiler.target>
  </properties>
  <dependencies>
    <dependency>
      <groupId>junit</groupId>
      <artifactId>junit</artifactId>
      <version>4.13.2</version>
    </dependency>
  </dependencies>
  <build>
    <sourceDirectory>../frameworks/shop/src/main/java</sourceDirectory>
    <testSourceDirectory>../frameworks/junit4/src/test/java</testSourceDirectory>
  </build>
  <profiles>
    <!-- The test puts the recipe of docs/testing.md here. -->
  </profiles>
</project>

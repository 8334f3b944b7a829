<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>shop</groupId>
    <artifactId>all</artifactId>
    <version>1</version>
  </parent>
  <artifactId>shop</artifactId>
  <build>
    <sourceDirectory>../../frameworks/shop/src/main/java</sourceDirectory>
  </build>
</project>

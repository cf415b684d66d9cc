<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>leaklab</groupId>
  <artifactId>growth</artifactId>
  <version>1</version>
  <!-- Shark has heap-growth detection only from version 3. -->
  <dependencies>
    <dependency>
      <groupId>com.squareup.leakcanary</groupId>
      <artifactId>shark</artifactId>
      <version>3.0-alpha-8</version>
    </dependency>
  </dependencies>
</project>

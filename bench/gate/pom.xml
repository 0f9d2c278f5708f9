<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>postil</groupId>
  <artifactId>bench-gate</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>uk.ac.gate</groupId>
      <artifactId>gate-core</artifactId>
      <version>9.0.1</version>
    </dependency>
    <dependency>
      <groupId>uk.ac.gate.plugins</groupId>
      <artifactId>annie</artifactId>
      <version>9.1</version>
    </dependency>
  </dependencies>
</project>

<!-- What WebHDFS needs beyond the jars of Hadoop that come with HBase's. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>troupe</groupId>
  <artifactId>stores</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>javax.ws.rs</groupId>
      <artifactId>jsr311-api</artifactId>
      <version>1.1.1</version>
    </dependency>
  </dependencies>
</project>

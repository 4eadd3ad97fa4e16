<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!--
    mvn verify                        format check, linters, tests, and the jars to publish
    mvn -N validate exec:exec@format  format every Java file in place
    mvn -Dquick package               the jars alone: no formatter, linters, tests or Javadoc
  -->
  <groupId>dev.weft</groupId>
  <artifactId>weft-parent</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>

  <name>Weft</name>
  <description>Go's goroutine runtime for Java: goroutines, channels and select on a G-M-P scheduler.</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
      <distribution>repo</distribution>
    </license>
  </licenses>

  <modules>
    <module>weft-testkit</module>
    <module>weft-core</module>
    <module>weft-test</module>
    <module>weft-tools</module>
    <module>weft-nats</module>
    <module>weft-micrometer</module>
    <module>examples</module>
    <module>examples-servers</module>
    <module>weft-verify</module>
    <module>bench</module>
    <module>packaging-tests</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2027-01-01T00:00:00Z</project.build.outputTimestamp>
    <maven.compiler.release>25</maven.compiler.release>

    <!-- A module that is published sets this to false, and gets sources and Javadoc jars. -->
    <weft.unpublished>true</weft.unpublished>
    <!--
      A module may add options for its test JVM, and for Error Prone. Tests that are not about the runtime under the
      JIT end sooner with C1 alone; weft-verify/repeat extends that option to their child JVMs.
    -->
    <weft.test.jvmOptions/>
    <weft.errorprone.options/>
    <format.skip>false</format.skip>

    <errorprone.version>2.53.0</errorprone.version>
    <jspecify.version>1.0.1</jspecify.version>
    <nullaway.version>0.14.4</nullaway.version>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.weft</groupId>
        <artifactId>weft-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.weft</groupId>
        <artifactId>weft-tools</artifactId>
        <version>${project.version}</version>
      </dependency>
      <!-- Brings JUnit, AssertJ, the default time-out and the child-process runner. -->
      <dependency>
        <groupId>dev.weft</groupId>
        <artifactId>weft-testkit</artifactId>
        <version>${project.version}</version>
        <scope>test</scope>
      </dependency>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>6.1.3</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.assertj</groupId>
        <artifactId>assertj-core</artifactId>
        <version>3.27.7</version>
      </dependency>
      <dependency>
        <groupId>info.picocli</groupId>
        <artifactId>picocli</artifactId>
        <version>4.7.7</version>
      </dependency>
      <dependency>
        <groupId>com.h2database</groupId>
        <artifactId>h2</artifactId>
        <version>2.5.252</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>${jspecify.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.16.0</version>
          <configuration>
            <fork>true</fork>
            <useModulePath>false</useModulePath>
            <compilerArgs>
              <arg>-J-XX:TieredStopAtLevel=1</arg>
              <arg>-J-XX:+UseSerialGC</arg>
              <arg>-J-Xms256m</arg>
            </compilerArgs>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.6.1</version>
          <configuration>
            <useModulePath>false</useModulePath>
            <argLine>--add-opens java.base/java.lang=ALL-UNNAMED --enable-native-access=ALL-UNNAMED ${weft.test.jvmOptions}</argLine>
            <systemPropertyVariables>
              <weft.root>${maven.multiModuleProjectDirectory}</weft.root>
              <weft.version>${project.version}</weft.version>
              <weft.localRepository>${settings.localRepository}</weft.localRepository>
            </systemPropertyVariables>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
          <configuration>
            <archive>
              <manifest>
                <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
              </manifest>
            </archive>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>exec-maven-plugin</artifactId>
          <version>3.6.4</version>
        </plugin>
      </plugins>
    </pluginManagement>

    <plugins>
      <!-- Maven may run on an older JDK: the compiler, the tests and the formatter get a JDK 25. -->
      <plugin>
        <artifactId>maven-toolchains-plugin</artifactId>
        <version>3.3.0</version>
        <executions>
          <execution>
            <goals>
              <goal>select-jdk-toolchain</goal>
            </goals>
          </execution>
        </executions>
        <configuration>
          <version>[25,26)</version>
          <!-- Select a toolchain even when Maven itself runs on 25, or exec would take java from PATH. -->
          <useJdk>Never</useJdk>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!--
      Maven's plugins read module descriptors with Maven's own JDK, here and in users' builds, and it may be older
      than 25. So the descriptor alone is compiled again, in the class file format of 17.
    -->
    <profile>
      <id>named-module</id>
      <activation>
        <file>
          <exists>${basedir}/src/main/java/module-info.java</exists>
        </file>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>portable-module-descriptor</id>
                <phase>compile</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>javac</executable>
                  <classpathScope>compile</classpathScope>
                  <commandlineArgs>--release 17 -proc:none --module-version ${project.version} --module-path %classpath -d target/classes src/main/java/module-info.java</commandlineArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- Every project but this parent, which is always published. -->
    <profile>
      <id>module</id>
      <activation>
        <file>
          <exists>${basedir}/src</exists>
        </file>
      </activation>
      <properties>
        <maven.deploy.skip>${weft.unpublished}</maven.deploy.skip>
      </properties>
    </profile>

    <profile>
      <id>quick</id>
      <activation>
        <property>
          <name>quick</name>
        </property>
      </activation>
      <properties>
        <maven.test.skip>true</maven.test.skip>
      </properties>
    </profile>

    <profile>
      <id>checked</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <dependencies>
              <dependency>
                <groupId>com.google.googlejavaformat</groupId>
                <artifactId>google-java-format</artifactId>
                <version>2.0.0</version>
              </dependency>
            </dependencies>
            <executions>
              <execution>
                <id>check-format</id>
                <inherited>false</inherited>
                <phase>verify</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <skip>${format.skip}</skip>
                  <executable>java</executable>
                  <includePluginDependencies>true</includePluginDependencies>
                  <commandlineArgs>@.mvn/format.options -cp %classpath .mvn/Format.java check</commandlineArgs>
                </configuration>
              </execution>
              <execution>
                <id>format</id>
                <inherited>false</inherited>
                <configuration>
                  <executable>java</executable>
                  <includePluginDependencies>true</includePluginDependencies>
                  <commandlineArgs>@.mvn/format.options -cp %classpath .mvn/Format.java apply</commandlineArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>

          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>${errorprone.version}</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>${nullaway.version}</version>
                </path>
              </annotationProcessorPaths>
              <compilerArgs combine.children="append">
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.api=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.file=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.main=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.model=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.parser=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.processing=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.tree=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.util=ALL-UNNAMED</arg>
                <arg>-J--add-opens=jdk.compiler/com.sun.tools.javac.code=ALL-UNNAMED</arg>
                <arg>-J--add-opens=jdk.compiler/com.sun.tools.javac.comp=ALL-UNNAMED</arg>
              </compilerArgs>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <!-- "exports" asks for JSpecify to be required transitively, which would force it on users. -->
                    <arg>-Xlint:all,-exports</arg>
                    <arg>-Werror</arg>
                    <arg>-Xplugin:ErrorProne -Xep:NullAway:ERROR -XepOpt:NullAway:OnlyNullMarked=true -XepOpt:NullAway:JSpecifyMode=true -XepExcludedPaths:.*/generated-sources/.* ${weft.errorprone.options}</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne -XepDisableAllWarnings -Xep:NullAway:OFF -XepExcludedPaths:.*/generated-test-sources/.* ${weft.errorprone.options}</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>

          <plugin>
            <artifactId>maven-source-plugin</artifactId>
            <version>3.4.0</version>
            <executions>
              <execution>
                <goals>
                  <goal>jar-no-fork</goal>
                </goals>
                <configuration>
                  <skipSource>${weft.unpublished}</skipSource>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <version>3.12.0</version>
            <executions>
              <execution>
                <goals>
                  <goal>jar</goal>
                </goals>
                <configuration>
                  <skip>${weft.unpublished}</skip>
                  <quiet>true</quiet>
                  <doclint>all,-missing</doclint>
                  <detectOfflineLinks>false</detectOfflineLinks>
                  <additionalOptions>
                    <option>--no-fonts</option>
                    <option>--snippet-path "${project.build.testSourceDirectory}"</option>
                  </additionalOptions>
                  <additionalJOptions>
                    <option>-J-XX:TieredStopAtLevel=1</option>
                    <option>-J-XX:+UseSerialGC</option>
                  </additionalJOptions>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>

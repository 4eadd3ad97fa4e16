package dev.weft.test;

import org.junit.jupiter.api.extension.ExtendWith;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Fails an ordinary JUnit test, or each in a class, if it leaves a goroutine behind.
 *
 * {@snippet file = "dev/weft/test/ManualTest.java" region = leaks}
 *
 * <p>The test and its {@code BeforeEach} and {@code AfterEach} methods run as goroutines, in real time, on a scheduler
 * of the test's own, so tests that run in parallel do not see each other's goroutines. Those that another thread starts
 * on the default scheduler are not checked.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(NoLeaksExtension.class)
public @interface NoLeaks {
    /** How long goroutines may take to end after the test. */
    long patienceMillis() default 5_000;
}

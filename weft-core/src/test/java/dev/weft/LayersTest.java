package dev.weft;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;

import org.junit.jupiter.api.Test;

import java.lang.module.ModuleDescriptor;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

class LayersTest {
    private static final JavaClasses CORE =
            new ClassFileImporter()
                    .withImportOption(new ImportOption.DoNotIncludeTests())
                    .withImportOption(location -> !location.contains("testkit"))
                    .importPackages("dev.weft");

    /** From the top. */
    private static final List<List<String>> LAYERS =
            List.of(
                    List.of("dev.weft"),
                    List.of("dev.weft.net..", "dev.weft.sync..", "dev.weft.time.."),
                    List.of("dev.weft.chan.."),
                    List.of("dev.weft.sched.."),
                    List.of("dev.weft.internal.net..", "dev.weft.internal.diag.."),
                    List.of("dev.weft.internal.sched.."),
                    List.of("dev.weft.internal.jdk.."));

    @Test
    void importsPointDown() {
        var above = new ArrayList<>(LAYERS.getFirst());
        for (List<String> layer : LAYERS.subList(1, LAYERS.size())) {
            noClasses()
                    .that()
                    .resideInAnyPackage(layer.toArray(String[]::new))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(above.toArray(String[]::new))
                    .check(CORE);
            above.addAll(layer);
        }
        noClasses().should().resideOutsideOfPackages(above.toArray(String[]::new)).check(CORE);
    }

    @Test
    void noPublicTypeSharesItsNameWithOneInJavaBase() {
        Module base = Object.class.getModule();
        var packages =
                base.getDescriptor().exports().stream()
                        .filter(export -> !export.isQualified())
                        .map(ModuleDescriptor.Exports::source)
                        .toList();
        var names =
                CORE.stream()
                        .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
                        .filter(type -> !type.getPackageName().matches(".*\\.(internal\\..*|impl)"))
                        .map(JavaClass::getSimpleName)
                        .toList();
        assertThat(names).contains("Weft", "Chan");
        assertThat(names)
                .noneMatch(name ->
                        packages.stream()
                                .map(in -> Class.forName(base, in + "." + name))
                                .anyMatch(type -> type != null && Modifier.isPublic(type.getModifiers())));
    }
}

package io.nativescope.terms;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            file:app.db?key=hunter2                          | file:app.db?...
            app.db?cipher=sqlcipher&x=hunter2                | app.db?...
            https://bucket.example/a.h5?hunter2              | https://bucket.example/a.h5?...
            s3://id:hunter2@bucket/a.h5                      | s3://...@bucket/a.h5
            jdbc:oracle:thin:scott/hunter2@db:1521:orcl      | jdbc:...@db:1521:orcl
            jdbc:h2:mem:test;USER=sa;PASSWORD=hunter2        | jdbc:h2:mem:test;...
            Driver=x;PWD=hunter2                             | Driver=x;...
            host=db user=app Password = hunter2 port=5432    | host=db user=app Password =...
            /vsicurl/https://me:hunter2@host/a.tif           | /vsicurl/https://...@host/a.tif
            scott/hunter2@db:1521                            | ...@db:1521
            redis://:hun?ter2@cache                          | redis://...
            """)
    void settingsAndPasswordsAreLeftOut(String name, String shown) {
        assertThat(Secrets.removeFrom(name)).isEqualTo(shown);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"/data/year=2024/a.h5", "C:\\data\\a@b.h5", "what?.db", ":memory:", "/run/12:30/a#1.h5", ""})
    void aPlainPathStaysWhole(String name) {
        assertThat(Secrets.removeFrom(name)).isEqualTo(name);
    }

    @Test
    void noPasswordSurvivesWhateverItsCharactersAndASecondPassChangesNothing() {
        Random random = new Random(25);
        String[] forms = {"db://app:%s@host/x", "file:a.db?key=%s", "a.db?mode=ro&k=%s", "host=db password=%s"};
        for (int i = 0; i < 20_000; i++) {
            StringBuilder password = new StringBuilder();
            random.ints(1 + random.nextInt(8), 0, 12).forEach(c -> password.append("ZZZ@:/?#;=& ".charAt(c)));
            String shown = Secrets.removeFrom(forms[i % forms.length].formatted(password));

            assertThat(shown).as(password.toString()).doesNotContain("Z");
            assertThat(Secrets.removeFrom(shown)).isEqualTo(shown);
        }
    }
}

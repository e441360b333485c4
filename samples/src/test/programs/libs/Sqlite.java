import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Uses sqlite-jdbc correctly and, with an argument, wrongly too. */
public class Sqlite {
    private static final List<Object> KEPT = new ArrayList<>();

    public static void main(String[] args) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:a.db");
                Statement statement = connection.createStatement()) {
            statement.execute("create table if not exists t (x)");
            connection.getMetaData().getTables(null, null, "t", null).close();
            for (int i = 0; i < 100; i++) {
                statement.executeQuery("select * from t").close();
                try {
                    connection.prepareStatement("not SQL");
                } catch (SQLException expected) {
                    // A statement that cannot be prepared is none.
                }
            }
        }
        if (args.length > 0) {
            String url = "jdbc:sqlite:file:a.db?key=hunter2";
            Connection connection = DriverManager.getConnection(url); // connection
            KEPT.add(connection);
            connection.getMetaData().getTypeInfo().close();
            connection.getMetaData().getSchemas().close();
            for (int i = 0; i < 19; i++) {
                PreparedStatement insert = connection.prepareStatement("insert into t values ('hunter2')"); // statement
                insert.execute();
                KEPT.add(insert);
            }
        }
    }
}

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.duckdb.DuckDBConnection;

/** Uses DuckDB correctly and, with an argument, wrongly too. */
public class DuckDb {
    private static final List<Object> KEPT = new ArrayList<>();

    public static void main(String[] args) throws SQLException {
        for (int i = 0; i < 5; i++) {
            try (Connection connection = DriverManager.getConnection("jdbc:duckdb:"); // opened
                    Connection second = ((DuckDBConnection) connection).duplicate();
                    Statement statement = connection.createStatement()) {
                statement.execute("create table t as select * from range(1000)");
                try (PreparedStatement query = second.prepareStatement("select count(*) from t where range > ?")) {
                    query.setInt(1, i);
                    try (ResultSet rows = query.executeQuery()) {
                        rows.next();
                    }
                }
                statement.executeQuery("select 1").next();
                ((DuckDBConnection) connection).createAppender("main", "t").close();
                try {
                    statement.execute("not SQL");
                } catch (SQLException expected) {
                    // A statement that was never made is no leak.
                }
            }
        }
        if (args.length > 0) {
            Connection connection = DriverManager.getConnection("jdbc:duckdb:"); // database
            for (int i = 0; i < 13; i++) {
                PreparedStatement query = connection.prepareStatement("select 1"); // statement
                query.execute(); // run
                KEPT.add(query);
                KEPT.add(connection.createStatement().executeQuery("select 2")); // plain
            }
            try (Statement statement = connection.createStatement()) {
                statement.execute("create table t (i int)");
            }
            KEPT.add(((DuckDBConnection) connection).createAppender("main", "t")); // appender
        }
    }
}

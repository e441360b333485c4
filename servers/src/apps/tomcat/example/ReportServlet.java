package example;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.zip.GZIPOutputStream;

/** Serves gzipped JSON, which names the folder of the deployment that answered. */
@WebServlet("/reports/*")
public final class ReportServlet extends HttpServlet {
    private static final long serialVersionUID = 1;
    private static final Gson GSON = new Gson();

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        long number = Long.parseLong(request.getPathInfo().substring(1));
        String report = GSON.toJson(
                Map.of("number", number, "folder", getServletContext().getRealPath("/")));
        try (OutputStream out = new GZIPOutputStream(response.getOutputStream())) {
            out.write(report.getBytes(UTF_8));
        }
    }
}

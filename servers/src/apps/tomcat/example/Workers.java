package example;

import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.annotation.WebListener;
import java.util.concurrent.CountDownLatch;

/** Each deployment's background threads, which should end with it. */
@WebListener
public final class Workers implements ServletContextListener {
    private static final int THREADS = 4;

    private final CountDownLatch undeployed = new CountDownLatch(1);

    @Override
    public void contextInitialized(ServletContextEvent event) {
        for (int i = 0; i < THREADS; i++) {
            new Thread(this::work, "report-worker-" + i).start(); // leak
        }
    }

    @Override
    public void contextDestroyed(ServletContextEvent event) {
        if (!Leak.isOn()) {
            undeployed.countDown();
        }
    }

    private void work() {
        try {
            undeployed.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}

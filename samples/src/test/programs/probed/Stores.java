/** Handles that subtypes open and close, under several names. */
public class Stores {
    interface Store {
        void drop(long id);
    }

    abstract static class Base implements Store {}

    static final class Disk extends Base {
        long takeSmall(long id) {
            return id;
        }

        long takeLarge(long id) {
            return id;
        }

        @Override
        public void drop(long id) {}
    }

    static final class Unrelated {
        long takeSmall(long id) {
            return id;
        }
    }

    public static void main(String[] args) {
        Disk disk = new Disk();
        for (int id = 1; id <= 10; id++) {
            disk.drop(disk.takeSmall(id));
            disk.takeLarge(100 + id); // large
            new Unrelated().takeSmall(200 + id);
        }
    }
}

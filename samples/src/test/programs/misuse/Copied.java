import org.mockito.Mockito;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;

/** Clones and spies on the owners of handles. A grid is itself the handle, and a layer's is its address. */
public class Copied {
    static class Grid implements Cloneable {
        @Override
        public Grid clone() throws CloneNotSupportedException {
            return (Grid) super.clone();
        }

        void sum() {}

        void close() {}
    }

    static class Layer implements Cloneable {
        private static long next = 0x1000;
        private long address = create();

        static long create() {
            return next += 64;
        }

        static void free(long address) {}

        @Override
        public Layer clone() throws CloneNotSupportedException {
            Layer copy = (Layer) super.clone();
            copy.address = create();
            return copy;
        }

        void sum() {}

        void close() {
            free(address);
        }
    }

    public static void main(String[] args) throws CloneNotSupportedException {
        clones();
        spies();
        Mockito.spy(new Grid()).sum(); // leak
        Grid closed = new Grid();
        closed.clone();
        closed.close();
        closed.sum(); // used
    }

    private static void clones() throws CloneNotSupportedException {
        Grid grid = new Grid();
        Grid otherGrid = grid.clone();
        grid.close();
        otherGrid.sum();
        otherGrid.close();

        Layer layer = new Layer();
        Layer otherLayer = layer.clone();
        layer.close();
        otherLayer.sum();
        otherLayer.close();
    }

    private static void spies() {
        Grid spy = Mockito.spy(new Grid());
        spy.sum();
        spy.close();
        Mockito.verify(spy).sum();
        Mockito.verify(spy).close();

        Grid original = new Grid();
        Mockito.spy(original).sum();
        original.close();

        Mockito.spy(Grid.class).close();
        Mockito.spy(new Layer()).close();

        RocksDB.loadLibrary();
        ReadOptions options = Mockito.spy(new ReadOptions());
        options.fillCache();
        options.close();
        Mockito.verify(options).fillCache();
    }
}

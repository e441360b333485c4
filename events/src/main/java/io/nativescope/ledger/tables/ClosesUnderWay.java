package io.nativescope.ledger.tables;

/** The ids whose closes have been called and have not returned. Its stripe's lock guards it. */
final class ClosesUnderWay {
    /** More take the places of the oldest, so an end that was missed costs no memory. */
    private static final int MOST = 16;

    private final long[] ids = new long[MOST];
    private int size;

    void add(long id) {
        if (size == MOST) {
            removeAt(0);
        }
        ids[size++] = id;
    }

    void remove(long id) {
        for (int i = 0; i < size; i++) {
            if (ids[i] == id) {
                removeAt(i);
                return;
            }
        }
    }

    int count(long id) {
        int count = 0;
        for (int i = 0; i < size; i++) {
            count += ids[i] == id ? 1 : 0;
        }
        return count;
    }

    private void removeAt(int index) {
        System.arraycopy(ids, index + 1, ids, index, --size - index);
        ids[size] = 0;
    }
}

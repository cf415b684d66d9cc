package com.example.music;

import android.app.Activity;
import android.app.ActivityThread;
import android.app.Service;
import android.graphics.Bitmap;
import android.graphics.drawable.BitmapDrawable;
import android.os.Debug;
import android.view.View;
import android.view.ViewGroup;
import android.widget.ImageView;
import java.io.FileInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;

/** The app. The installed build says which of its leaks are planted. */
final class Music {
    private static final List<String> LEAKS = List.of(System.getProperty("leaks").split(","));

    static boolean leaks(String name) {
        return LEAKS.contains(name);
    }

    static void addImage(ViewGroup content, int id, int width, int height, int top) {
        ViewGroup row = content.add(new ViewGroup(content.mContext, "android.widget.LinearLayout"), "", "", top, top + 200);
        row.add(new ImageView(content.mContext, id, new BitmapDrawable(new Bitmap(width, height))), "", "", top, top + 200);
    }
}

final class HomeActivity extends Activity {
    private View play;

    @Override
    protected void onCreate(ViewGroup content) {
        content.addText("title", "Home", 100, 260);
        card(content, "open_player", "Player", 300);
        card(content, "open_feed", "Feed", 500);
        button(content, "open_camera", "Camera", 700);
        button(content, "open_video", "Video", 900);
        play = button(content, "play", "Play", 1100);
        button(content, "broken", "Broken", 1300);
        content.add(new View(this, "android.widget.EditText"), "search", "clickable focusable", 1500, 1660);
        if (!Music.leaks("images")) return;
        Music.addImage(content, 0x7f080001, 4000, 3000, 1700);
        Music.addImage(content, 0x7f080002, 920, 200, 1900);
    }

    /** Its label is a child that cannot be clicked itself. */
    private void card(ViewGroup content, String id, String text, int top) {
        ViewGroup card = new ViewGroup(this, "android.widget.LinearLayout");
        content.add(card, id, "clickable focusable", top, top + 160).addText("", text, top + 40, top + 120);
    }

    private View button(ViewGroup content, String id, String text, int top) {
        View button = content.add(new View(this, "android.widget.Button"), id, "clickable focusable", top, top + 160);
        button.mText = text;
        return button;
    }

    @Override
    protected void onDraw(boolean playing) {
        play.mText = playing ? "Pause" : "Play";
    }

    @Override
    protected String onClick(View view) throws Exception {
        switch (view.mName) {
            case "open_player" -> ActivityThread.startActivity("PlayerActivity");
            case "open_feed" -> ActivityThread.startActivity("FeedActivity");
            case "open_camera" -> ActivityThread.startActivity("CameraActivity");
            case "open_video" -> ActivityThread.startActivity("VideoActivity");
            case "search" -> (mFocused = view).mFlags = "clickable focusable focused";
            default -> {}
        }
        return view != play ? "" : play.mText.equals("Play") ? "play\n" : "pause\n";
    }
}

final class PlaybackEvents {
    static final List<Activity> listeners = new ArrayList<>();
}

final class Analytics {
    static Activity lastScreen;
}

final class PlayerActivity extends Activity {
    final byte[] cover = new byte[100 * 1024];

    @Override
    protected void onCreate(ViewGroup content) {
        content.addText("title", "Now playing", 100, 260);
        if (Music.leaks("images")) Music.addImage(content, 0x7f080003, 3000, 3000, 300);
        PlaybackEvents.listeners.add(this);
    }

    @Override
    protected void onDestroy() {
        if (!Music.leaks("page")) PlaybackEvents.listeners.remove(this);
        if (Music.leaks("last_page")) Analytics.lastScreen = this;
    }
}

final class Artwork {
    final byte[] pixels = new byte[20 * 1024];
}

final class ArtworkCache {
    static final List<Artwork> loaded = new ArrayList<>();
}

final class Track {
    int number;
}

final class FeedActivity extends Activity {
    private static final int TOP = 300, BOTTOM = 2300, ROW_HEIGHT = 200, ROWS = 11;
    private final List<Track> model = new ArrayList<>();
    private final Track[] bound = new Track[ROWS];
    private final ViewGroup[] rows = new ViewGroup[ROWS];
    private final ViewGroup list = new ViewGroup(this, "androidx.recyclerview.widget.RecyclerView");
    private int offset;

    @Override
    protected void onCreate(ViewGroup content) {
        content.addText("title", "Feed", 100, 260);
        content.add(list, "list", "scrollable focusable", TOP, BOTTOM);
        for (int slot = 0; slot < ROWS; slot++) {
            rows[slot] = list.add(new ViewGroup(this, "android.widget.LinearLayout"), "row", "clickable", 0, 0);
            rows[slot].addText("track", "", 0, 0);
        }
        onScroll(0);
    }

    @Override
    protected void onScroll(int distance) {
        offset = Math.max(0, offset + distance);
        list.mChildren.clear();
        for (int position = offset / ROW_HEIGHT; position < offset / ROW_HEIGHT + ROWS; position++) {
            while (model.size() <= position) {
                Track track = new Track();
                model.add(track);
                track.number = model.size();
            }
            int slot = position % ROWS, top = TOP + position * ROW_HEIGHT - offset;
            View label = rows[slot].mChildren.get(0);
            label.mTop = Math.max(TOP, top);
            label.mBottom = Math.min(BOTTOM, top + ROW_HEIGHT);
            list.add(rows[slot], "row", "clickable", label.mTop, label.mBottom);
            if (bound[slot] == model.get(position)) continue;
            bound[slot] = model.get(position);
            label.mText = "Track " + bound[slot].number;
            if (Music.leaks("scroll")) ArtworkCache.loaded.add(new Artwork());
        }
    }
}

final class Cameras {
    static final List<CameraSession> open = new ArrayList<>();
}

final class CameraSession implements Runnable {
    static final long BUFFER_SIZE = 300 * 1024;
    private final FileInputStream device = new FileInputStream("/dev/null");
    private final long buffer = Debug.malloc(BUFFER_SIZE);
    private final Semaphore released = new Semaphore(0);
    private final Thread thread = new Thread(this, "CameraThread");

    CameraSession() throws Exception {
        Cameras.open.add(this);
        thread.start();
    }

    @Override
    public void run() {
        released.acquireUninterruptibly();
    }

    void release() throws Exception {
        released.release();
        thread.join(30_000);
        device.close();
        if (!Music.leaks("native")) Debug.free(buffer, BUFFER_SIZE);
        Cameras.open.remove(this);
    }
}

final class CameraActivity extends Activity {
    private CameraSession session;

    @Override
    protected void onCreate(ViewGroup content) throws Exception {
        content.addText("title", "Viewfinder", 100, 260);
        session = new CameraSession();
    }

    @Override
    protected void onDestroy() throws Exception {
        if (!Music.leaks("resource")) session.release();
    }
}

final class VideoActivity extends Activity {
    @Override
    protected void onCreate(ViewGroup content) {
        content.addText("title", "Now showing", 100, 260);
    }
}

final class Chunk {
    final byte[] samples = new byte[8 * 1024];
}

final class PlaybackService extends Service implements Runnable {
    static final List<Chunk> history = new ArrayList<>();
    private Chunk current;

    @Override
    protected void onCreate() {
        new Thread(this, "Playback").start();
    }

    private void tick() {
        current = new Chunk();
        if (Music.leaks("background")) history.add(current);
        position += 50;
    }

    @Override
    public void run() {
        try {
            for (; ; Thread.sleep(50)) if (playing) tick();
        } catch (InterruptedException stopped) {
            playing = false;
        }
    }
}

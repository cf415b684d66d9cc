import com.google.inject.Guice;
import com.google.inject.name.Names;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.reactivex.Observable;
import io.reactivex.subjects.PublishSubject;
import reactor.core.publisher.Sinks;

/** Each case uses a library as its bug report describes. The class path picks the release; cases.py has the reports. */
class Published {
    static Main.Step rxjava(boolean leaky) {
        PublishSubject<String> refreshes = PublishSubject.create();
        return id -> Observable.just(id).repeatWhen(ends -> ends.switchMap(end -> refreshes)).subscribe().dispose();
    }

    static Main.Step reactor(boolean leaky) {
        Sinks.One<Boolean> shutdown = Sinks.one();
        return id -> shutdown.asMono().subscribe(stopped -> System.out.println("stopped " + id)).dispose();
    }

    static Main.Step micrometer(boolean leaky) {
        var exporter = new SimpleMeterRegistry();
        exporter.config().commonTags("region", "north");
        var all = new CompositeMeterRegistry().add(exporter);
        return id -> all.remove(all.counter("uploads", "job", "job-" + id));
    }

    static Main.Step guice(boolean leaky) {
        var parent = Guice.createInjector();
        return id -> parent.createChildInjector(job -> job.bindConstant().annotatedWith(Names.named("job" + id)).to(id));
    }
}

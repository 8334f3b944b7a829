//! Tells the classes that frameworks make.

/// Proxies come from where their targets do, but nobody wrote them.
const GENERATED: [&str; 7] =
    ["CGLIB$$", "$$Enhancer", "$HibernateProxy", "$HibernateInstantiator", "$MockitoMock$", "$ByteBuddy$", "_$$_"];

pub fn is_generated(class: &str) -> bool {
    GENERATED.iter().any(|mark| class.contains(mark))
}

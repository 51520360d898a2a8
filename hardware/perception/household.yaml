# The things that are looked for by default: the forms that each may have, and the most that it may
# measure in metres. `called` is for a name that alone would mislead the detector.
apple: {forms: [sphere], longest: 0.11}
ball: {forms: [sphere], longest: 0.3}
banana: {forms: [bent, box, cylinder], longest: 0.25}
book: {forms: [box], longest: 0.35}
bottle: {forms: [cylinder, box], longest: 0.35}
bowl: {forms: [hollow], longest: 0.35}
box: {forms: [box], longest: 0.45}
can: {forms: [cylinder], longest: 0.18, called: soda can}
carrot: {forms: [cylinder, bent, box], longest: 0.25}
cucumber: {forms: [cylinder, bent, box], longest: 0.35}
cup: {forms: [hollow, cylinder], longest: 0.13}
egg: {forms: [sphere, cylinder], longest: 0.07}
jar: {forms: [cylinder], longest: 0.2}
lemon: {forms: [sphere, cylinder], longest: 0.1}
mug: {forms: [hollow, cylinder], longest: 0.13}
orange: {forms: [sphere], longest: 0.11}
peach: {forms: [sphere], longest: 0.1}
pear: {forms: [sphere, cylinder], longest: 0.13}
pen: {forms: [cylinder, box], longest: 0.17}
phone: {forms: [box], longest: 0.18}
plate: {forms: [disc], longest: 0.35}
potato: {forms: [sphere, cylinder, box], longest: 0.14}
remote control: {forms: [box], longest: 0.25}
sponge: {forms: [box], longest: 0.15}
spoon: {forms: [bent, box], longest: 0.3}
tomato: {forms: [sphere], longest: 0.1}

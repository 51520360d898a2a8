model: dexterous.xml
control_rate: 20
max_speed: {wrist_pitch: 3.2, wrist_yaw: 3.2, wrist_roll: 3.2}

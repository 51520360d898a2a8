<!-- An 11 kg arm with six joints and links side by side. Its controller cancels gravity. -->
<mujoco model="arm6">
  <include file="parts/common.xml"/>
  <worldbody>
    <body name="mount">
      <geom type="cylinder" size="0.07" fromto="0 0 0 0 0 0.08" mass="2" material="steel"/>
      <include file="parts/mast.xml"/>
      <body name="turret" pos="0 0 0.08" gravcomp="1">
        <joint name="shoulder_pan" axis="0 0 1" range="-3.1 3.1"/>
        <geom type="cylinder" size="0.052" fromto="0 0 0.002 0 0 0.19" mass="2" material="teal"/>
        <body name="upper_arm" pos="0 -0.11 0.14" gravcomp="1">
          <joint name="shoulder_lift" range="-1.8 1.8"/>
          <geom type="cylinder" size="0.052 0.056" zaxis="0 1 0" mass="1.5" material="teal"/>
          <geom type="capsule" size="0.038" fromto="0 0 0 0 0 0.48" mass="2" material="steel"/>
          <body name="forearm" pos="0 0.11 0.48" gravcomp="1">
            <joint name="elbow" range="0.05 2.9"/>
            <geom type="cylinder" size="0.046" fromto="0 -0.16 0 0 0.045 0" mass="1.2"
                  material="teal"/>
            <geom type="capsule" size="0.03" fromto="0 0 0 0 0 0.38" mass="1.1" material="steel"/>
            <body name="wrist_mount" pos="0 0 0.42" gravcomp="1">
              <include file="parts/hand.xml"/>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <keyframe>
    <key name="home" qpos="0.22 0.4 1.84 0.9016 0 0.22 0 0"/>
  </keyframe>
</mujoco>
